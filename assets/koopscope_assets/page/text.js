parts.text = ({ model }) => {
  const [block, lead] = [make("div", { className: model.role }), make("b")]
  if (["problem", "mistake"].includes(model.role)) block.role = "alert"
  follow(model, ["lead", "words"], () => {
    lead.textContent = model.lead && model.lead + " "
    block.hidden = !(model.lead || model.words)
    block.replaceChildren(lead, model.words)
  })
  return block
}
