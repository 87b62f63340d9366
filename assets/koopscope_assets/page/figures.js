// Copies of the figures on screen.
function figuresOnScreen() {
  const isShown = (view) => view.model.type === "Figure" && view.el.checkVisibility() && view.bbox.width > 0
  const place = (view) => view.el.getBoundingClientRect()
  const views = [...Bokeh.index.all_views()].filter(isShown)
  const isLevel = (a, b) => place(a).top < place(b).bottom && place(b).top < place(a).bottom
  return views.sort((a, b) => (isLevel(a, b) && place(a).left - place(b).left) || place(a).top - place(b).top)
}

function paperOf(element) {
  return getComputedStyle(element).getPropertyValue("--paper")
}

// The figure painted again as vectors, on the page's own background.
function asSvg(view) {
  const svg = new DOMParser().parseFromString(view.export("svg").ctx.get_serialized_svg(true), "image/svg+xml")
  const root = svg.documentElement
  const [width, height] = [view.bbox.width, view.bbox.height]
  const paper = svg.createElementNS(root.namespaceURI, "rect")
  for (const [name, value] of Object.entries({ width, height, fill: paperOf(view.el) })) paper.setAttribute(name, value)
  root.prepend(paper)
  root.setAttribute("viewBox", `0 0 ${width} ${height}`)
  for (const text of svg.querySelectorAll("text")) text.setAttribute("font-family", "Roboto, Helvetica, Arial, sans-serif")
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" })
}

function asAddress(blob) {
  return new Promise((resolve) => Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result) }).readAsDataURL(blob))
}

function nameOf(view) {
  const [across, up] = [view.model.below, view.model.left].map((side) => side.find((part) => part.axis_label)?.axis_label)
  return view.model.title?.text || (across && up ? `${up} against ${across}` : "Figure")
}

async function pictureOf(view) {
  return make("img", { src: await asAddress(asSvg(view)), alt: nameOf(view) })
}
