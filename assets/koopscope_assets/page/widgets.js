function explanation(model) {
  const tip = make("span", { className: "tip" })
  const mark = make("span", { className: "explained", role: "note", tabIndex: 0 }, tip)
  follow(model, ["description"], () => (mark.hidden = !(tip.textContent = model.description)))
  return mark
}

// The label, any further words and the ⓘ, above `body`.
function labelled(model, inputs, body, ...further) {
  const label = make("span")
  follow(model, ["label", "disabled"], () => {
    label.textContent = model.label
    for (const input of inputs) Object.assign(input, { ariaLabel: model.label, disabled: model.disabled })
  })
  const heading = make("div", { className: "label" }, make("span", {}, label, ...further), explanation(model))
  return make("div", { className: "field" }, heading, body)
}

parts.switch = ({ model }) => {
  const input = make("input", { type: "checkbox", role: "switch", onchange: () => (model.value = input.checked) })
  const label = make("span")
  follow(model, ["value", "label", "disabled"], () => {
    Object.assign(input, { checked: model.value, disabled: model.disabled })
    label.textContent = model.label
  })
  return make("div", { className: "field level" }, make("label", {}, input, label), explanation(model))
}

parts.entry = ({ model }) => {
  const [min, max] = model.bounds
  const input = make("input", model.bounds.length ? { type: "number", required: true, min, max } : { type: "text" })
  input.onchange = () => input.reportValidity() && (model.value = model.bounds.length ? input.valueAsNumber : input.value)
  follow(model, ["value"], () => (input.value = model.value ?? ""))
  follow(model, ["placeholder"], () => (input.placeholder = model.placeholder))
  return labelled(model, [input], input)
}

parts.disclosure = ({ model }) => {
  const button = make("button", { className: "disclosure", onclick: () => (model.value = !model.value) }, model.label)
  follow(model, ["value"], () => (button.ariaExpanded = model.value))
  return button
}
