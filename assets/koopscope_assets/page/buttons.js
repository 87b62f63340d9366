parts.button = ({ model }) => {
  const button = make("button", { className: `whole ${model.look}`, onclick: () => model.send_msg({}) })
  follow(model, ["label", "description", "disabled"], () =>
    Object.assign(button, { textContent: model.label, title: model.description, disabled: model.disabled }),
  )
  return button
}

function sign(label, title, onclick) {
  return make("button", { className: "sign", title, ariaLabel: title, onclick }, label)
}

parts.buttons = ({ model }) =>
  make("div", { className: "signs" }, ...model.labels.map(([label, title], index) => sign(label, title, () => model.send_msg(index))))
