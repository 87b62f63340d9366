export function render({ model }) {
  const [block, lead] = [document.createElement("div"), document.createElement("b")]
  const draw = () => {
    lead.textContent = model.lead && model.lead + " "
    block.className = model.role
    block.hidden = !(model.lead || model.words)
    block.replaceChildren(lead, model.words)
  }
  if (["problem", "mistake"].includes(model.role)) block.role = "alert"
  model.on(["lead", "words"], draw)
  draw()
  return block
}
