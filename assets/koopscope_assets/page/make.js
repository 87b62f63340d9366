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

window.drawnBy = (name) => (context) => {
  context.view.shadow_el.adoptedStyleSheets = [partStyles]
  context.view.container.className = "" // Panel names it after the Python class
  return parts[name](context)
}
