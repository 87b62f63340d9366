parts.editor = ({ model }) => {
  const field = make("textarea", { rows: 11, spellcheck: false, autocapitalize: "off", ariaLabel: "Equations" })
  const submit = () => model.send_msg(field.value.slice(0, model.longest + 1))
  field.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit())
  const examples = Object.entries(model.examples).map(([name, text]) =>
    make("button", { title: "Replace the text by this example", onclick: () => ((field.value = text), submit()) }, name),
  )
  follow(model, ["text"], () => (field.value = model.text))
  const apply = make("button", { className: "main", title: "Or press Ctrl+Enter", onclick: submit }, "Use these equations")
  return make("div", { className: "editor" }, field, make("footer", {}, apply, make("span", { className: "quiet" }, "Examples"), ...examples))
}
