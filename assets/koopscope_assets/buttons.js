export function render({ model }) {
  const buttons = model.labels.map(([label, title], index) =>
    make("button", { title, ariaLabel: title, onclick: () => model.send_msg(index) }, label),
  )
  return make("div", { className: "buttons" }, ...buttons)
}
