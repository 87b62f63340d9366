// The look of every plot's axes, grid, titles and keys, by the end of the model's name.
function plotTheme() {
  const page = getComputedStyle(document.documentElement)
  const [ink, quiet, paper, rule] = ["ink", "quiet", "paper", "rule"].map((name) => page.getPropertyValue(`--${name}`))
  const words = (prefix, color, size) => ({
    [`${prefix}text-color`]: color,
    [`${prefix}text-font`]: page.fontFamily,
    [`${prefix}text-font-size`]: `${size}px`,
    [`${prefix}text-font-style`]: "normal",
  })
  const keySize = innerWidth < 500 ? 10 : 12 // a row of keys does not wrap
  const unseen = (...names) => Object.fromEntries(names.map((name) => [`${name}-alpha`, "0"]))
  return {
    Axis: { ...words("major-label-", quiet, 12), ...words("axis-label-", ink, 13), ...unseen("axis-line", "major-tick-line", "minor-tick-line") },
    Grid: { "grid-line-color": rule },
    Title: words("", ink, 13),
    Legend: { ...words("label-", ink, keySize), ...words("title-", quiet, 12), ...unseen("border-line", "background-fill"), "inactive-fill-color": paper },
    ColorBar: unseen("background-fill", "bar-line"),
    Figure: { "background-fill-color": paper, "border-fill-color": paper, ...unseen("outline-line") },
  }
}

// Bokeh lets a CSS variable override each such property, and asks the browser for it at every use, which is most of
// the cost of a layout. It gets the theme's answer instead. What a plot has switched off stays off.
let theme = plotTheme()
Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = function (name) {
  this.kind ??= Object.keys(theme).find((kind) => this.obj.model.type.endsWith(kind)) ?? ""
  const value = theme[this.kind]?.[this.css_prefix.slice("--bk-".length) + name]
  return value && this[name.replaceAll("-", "_")].get_value() !== null ? value : ""
}

function useTheme(isDark) {
  if (document.documentElement.classList.contains("dark") === isDark) return
  document.documentElement.classList.toggle("dark", isDark)
  theme = plotTheme()
  for (const view of Bokeh.index.all_views()) {
    if (view.model.type === "Legend") view.rerender()
    if (view.model.type !== "Figure") continue
    view.canvas_view.primary.ctx.clearRect(-1, -1, view.bbox.width + 1, view.bbox.height + 1) // a repaint misses the rim
    view.request_layout(true)
  }
}
