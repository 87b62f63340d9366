function send(method, address, body, onProgress = () => {}) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" })
    request.open(method, address)
    request.upload.onprogress = (event) => onProgress(event.loaded)
    request.onload = () => (request.status < 300 ? resolve(request.response) : reject(request.response?.problem ?? "The server refused the upload."))
    request.onerror = () => reject("The upload did not get through. Check the connection, and drop files rather than a folder (zip a Zarr store).")
    request.send(body)
  })
}

parts.drop = ({ model }) => {
  const input = make("input", { type: "file", multiple: true, ariaLabel: "Choose files" })
  const [progress, note] = [make("progress", { hidden: true, ariaLabel: "Upload" }), make("span", { className: "quiet", role: "status" })]
  const zone = make("label", { className: "drop" }, input, make("b", {}, "Drop files here, or click to choose them"), note, progress)
  const rest = () => {
    zone.classList.toggle("large", model.large)
    note.textContent = model.hint
    progress.hidden = true
  }

  const upload = async (files) => {
    if (!files.length || !progress.hidden) return
    Object.assign(progress, { hidden: false, value: 0, max: files.reduce((sum, file) => sum + file.size, 1) })
    try {
      const { drop } = await send("POST", model.address, JSON.stringify(files.map((file) => [file.name, file.size])))
      for (const [index, file] of files.entries()) {
        const done = progress.value
        note.textContent = `Sending ${file.name}` + (files.length > 1 ? ` (${index + 1} of ${files.length})` : "")
        await send("PUT", `${model.address}/${drop}/${index}`, file, (sent) => (progress.value = done + sent))
      }
      model.send_msg({ drop })
    } catch (problem) {
      model.send_msg({ problem: String(problem) })
    }
    input.value = ""
    rest()
  }

  input.onchange = () => upload([...input.files])
  // Anywhere on the page, since a file dropped beside the zone would make the browser leave for it.
  const isOurs = (event) => zone.checkVisibility() && event.dataTransfer.types.includes("Files")
  for (const name of ["dragover", "dragleave", "drop"]) {
    window.addEventListener(name, (event) => {
      if (!isOurs(event)) return
      event.preventDefault()
      zone.classList.toggle("over", name === "dragover")
      if (name === "drop") upload([...event.dataTransfer.files])
    })
  }
  follow(model, ["large", "hint"], rest)
  return zone
}
