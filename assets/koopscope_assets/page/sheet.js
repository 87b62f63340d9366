function headerRow(names, tips = []) {
  return make("tr", { hidden: !names.length }, ...names.map((name, index) => make("th", { scope: "col", title: tips[index] ?? "" }, name)))
}

parts.sheet = ({ model }) => {
  const table = make("table")
  follow(model, ["header", "rows"], () => {
    const rows = model.rows.map(([name, ...cells], index) => {
      const action = make("button", { ariaLabel: `${model.action}: ${name}`, onclick: () => model.send_msg(index) }, model.action)
      const rest = [...cells, ...(model.action ? [action] : [])].map((cell) => make("td", {}, cell))
      return make("tr", {}, make("th", { scope: "row" }, name), ...rest)
    })
    table.replaceChildren(headerRow(model.header), ...rows)
  })
  return table
}

parts.table = ({ model }) => {
  const [table, place] = [make("table", { className: "numbers" }), make("span", { className: "quiet" })]
  const size = model.page_rows
  let first = 0
  const turn = (by) => () => showFrom(first + by * size)
  const [back, onward] = [sign("‹", "Previous rows", turn(-1)), sign("›", "Next rows", turn(1))]
  const pager = make("div", { className: "signs pager" }, place, back, onward)

  const rowOf = (cells, index) => {
    const row = make("tr", { ariaCurrent: index === model.selected }, ...cells.map((cell) => make("td", {}, cell)))
    const pick = () => model.send_msg(index)
    return model.is_pickable ? Object.assign(row, { tabIndex: 0, onclick: pick, onkeydown: ({ key }) => void (key === "Enter" && pick()) }) : row
  }
  const showFrom = (row) => {
    const [count, focused] = [model.rows.length, table.querySelector(":focus")?.rowIndex]
    first = row - (row % size)
    const rows = model.rows.slice(first, first + size).map((cells, index) => rowOf(cells, first + index))
    table.replaceChildren(headerRow(model.header, model.tips), ...rows)
    table.rows[focused]?.focus()
    place.textContent = `${first + 1}–${first + rows.length} of ${count.toLocaleString("en-US")}`
    back.disabled = first === 0
    onward.disabled = first + size >= count
    pager.style.visibility = count > size ? "" : "hidden"
  }
  follow(model, ["header", "tips", "rows", "selected"], () => showFrom(model.selected < model.rows.length ? (model.selected ?? 0) : 0))
  return make("div", {}, make("div", { className: "scrolling" }, table), pager)
}
