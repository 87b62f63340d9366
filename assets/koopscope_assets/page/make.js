function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children)
  return element
}

// Call `draw` now, and again whenever one of these parameters changes.
function follow(model, names, draw) {
  model.on(names, draw)
  draw()
}

// Every part shares one parsed style sheet.
const partStyles = new CSSStyleSheet()
partStyles.replaceSync(document.getElementById("part-styles").content.textContent)

window.drawPart = ({ model, view }) => {
  view.shadow_el.adoptedStyleSheets = [partStyles]
  view.container.className = "" // Panel gives it the part's name, which the styles may use for something else
  return parts[model.class_name]({ model, view })
}
