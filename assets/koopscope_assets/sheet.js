export function render({ model }) {
  const table = make("table")
  const draw = () => {
    const head = model.header.map((words) => make("th", { scope: "col" }, words))
    const rows = model.rows.map(([name, ...cells], index) => {
      const action = make("button", { ariaLabel: `${model.action}: ${name}`, onclick: () => model.send_msg(index) }, model.action)
      const rest = [...cells, ...(model.action ? [action] : [])].map((cell) => make("td", {}, cell))
      return make("tr", {}, make("th", { scope: "row" }, name), ...rest)
    })
    table.replaceChildren(...(head.length ? [make("tr", {}, ...head)] : []), ...rows)
  }
  model.on(["header", "rows"], draw)
  draw()
  return table
}
