const ICONS = {
  Stop: "M7 7h10v10H7z",
  Link: "M10 14a4 4 0 0 0 5.7 0l3.3-3.3a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0L5 13.3a4 4 0 0 0 5.7 5.7l1-1",
  Pin: "M9 4h6l-1 6 3 3v1H7v-1l3-3zM12 14v6",
  Export: "M12 4v11M7 11l5 5 5-5M5 20h14",
  "Toggle theme": "M20 14.5A8.2 8.2 0 0 1 9.5 4 8.2 8.2 0 1 0 20 14.5z",
}
const PRINT_SCALE = 4 // a 650-pixel figure becomes 22 cm at 300 dots an inch
const RETRY_MS = 2000
const ADDRESS_AFTER_MS = 120 // browsers refuse to change the address more than about ten times a second
const STOP_AFTER_MS = 1500 // quicker work never flashes the button

function save(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}

async function asPng(view) {
  const picture = await pictureOf(view)
  await picture.decode()
  const canvas = make("canvas", { width: PRINT_SCALE * view.bbox.width, height: PRINT_SCALE * view.bbox.height })
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height)
  return new Promise((resolve) => canvas.toBlob(resolve))
}

async function withFigures(report) {
  const page = new DOMParser().parseFromString(await report.text(), "text/html")
  page.getElementById("figures").append(...(await Promise.all(figuresOnScreen().map(pictureOf))))
  return new Blob(["<!doctype html>\n" + page.documentElement.outerHTML], { type: "text/html" })
}

// The address holds the whole view, so a reload is all that a lost connection needs.
function reloadWhenBack(notice) {
  notice.hidden = false
  const attempt = () => fetch("favicon.ico", { cache: "no-store" }).then(() => location.reload(), () => setTimeout(attempt, RETRY_MS))
  setTimeout(attempt, RETRY_MS * (0.25 + Math.random())) // a whole room should not come back in one instant
}

parts.tools = ({ model, view }) => {
  const dialog = make("dialog", { onclick: (event) => void (event.target === dialog && dialog.close()) })
  const [tables, message] = [make("div"), make("p", { className: "quiet", role: "status" })]
  const lost = make("p", { className: "lost", role: "alert", hidden: true }, "The connection was lost. This view returns when it does.")
  const button = (label, onclick, more = {}) => make("button", { onclick, ...more }, label)
  const row = (words, ...buttons) => make("div", { className: "offer" }, make("span", {}, ...[words].flat()), ...buttons)
  const ask = (want, table = 0) => {
    message.textContent = "Preparing…"
    model.send_msg({ want, table })
  }
  const open = (title, ...parts) => {
    const heading = make("header", {}, make("h2", {}, title), button("Close", () => dialog.close()))
    dialog.replaceChildren(make("div", {}, heading, ...parts))
    dialog.ariaLabel = title
    dialog.showModal()
  }

  const showLink = () => {
    const key = model.secret ? `key=${model.secret}&` : ""
    const value = `${model.origin || location.origin + location.pathname}?${key}${model.address}`
    const field = make("textarea", { value, readOnly: true, rows: 4, ariaLabel: "Link to this view" })
    open("Link to this view", field, message)
    field.select()
    // The clipboard API is closed to plain http, which is what a local network has.
    message.textContent = document.execCommand("copy") ? "Copied." : "Copy it from here."
    if (/(^|&)source=file(&|$)/.test(model.address)) message.append(" It holds no data: others will be asked for the file.")
  }

  const offerFigure = async (figure, index) =>
    row(
      [await pictureOf(figure), nameOf(figure)],
      button("SVG", () => save(asSvg(figure), `koopscope-figure-${index + 1}.svg`)),
      button("PNG", async () => save(await asPng(figure), `koopscope-figure-${index + 1}.png`)),
    )

  // The tables and figures are listed when the server says that its work is done.
  const showExports = () => {
    tables.replaceChildren()
    ask("menu")
    open(
      "Export this page",
      message,
      row("A report with the figures, which opens offline", button("Report", () => ask(".html"))),
      row("All the numbers and settings, to reopen here or in Python", button("NetCDF", () => ask(".nc"))),
      row("Python that computes the same numbers", button("Script", () => ask(".py"))),
      tables,
    )
  }

  model.on("msg:custom", async (reply) => {
    message.textContent = reply.problem ?? ""
    if (reply.tables) {
      const offers = reply.tables.map((name, index) => row(name, button("CSV", () => ask(".csv", index))))
      tables.replaceChildren(...(await Promise.all(figuresOnScreen().map(offerFigure))), ...offers)
    }
    if (!reply.address) return
    const file = await (await fetch(reply.address)).blob()
    save(reply.name.endsWith(".html") ? await withFigures(file) : file, reply.name)
  })

  // Panel's own syncing would add a history entry for every step of a slider.
  let addressing
  follow(model, ["address"], () => {
    clearTimeout(addressing)
    addressing = setTimeout(() => history.replaceState(null, "", "?" + model.address), ADDRESS_AFTER_MS)
  })
  model.on("page", () => document.querySelector("main").scrollTo(0, 0))
  follow(model, ["dark"], () => useTheme(model.dark))
  applyInOrder(view.model.document)
  view.model.document.on_event("connection_lost", () => reloadWhenBack(lost))

  const [stop, ...tools] = [
    ["Stop", "Stop the work in hand, and keep what is on show", () => model.send_msg({ want: "stop" })],
    ["Link", "Copy a link to exactly this view", showLink],
    ["Pin", "Keep this result beside the next, to compare them", () => model.send_msg({ want: "pin" })],
    ["Export", "Take away figures, tables, a report or a script", showExports],
    ["Toggle theme", "Switch between the light and the dark theme", () => (model.dark = !model.dark)],
  ].map(([label, title, onclick]) => {
    const tool = button(make("span", {}, label), onclick, { title, ariaLabel: label, className: "tool" })
    tool.insertAdjacentHTML("afterbegin", `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[label]}"/></svg>`)
    return tool
  })
  let timer
  follow(model, ["is_working"], () => {
    clearTimeout(timer)
    stop.hidden = true
    if (model.is_working) timer = setTimeout(() => (stop.hidden = false), STOP_AFTER_MS)
  })
  return make("div", { className: "tools" }, stop, ...tools, dialog, lost)
}
