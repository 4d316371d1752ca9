// While a slider's number box has the focus, its text and its caret are the user's alone.
// viser rewrites the text from the value, even between two keystrokes. So "-1." loses its point,
// and whatever the server sends takes the place of a half-typed number.
parent.document.addEventListener("focusin", ({ target: box }) => {
  if (box.inputMode !== "decimal") return;
  const own = Object.getOwnPropertyDescriptor(box, "value");
  const typed = () => Number(own.get.call(box).replace(",", ".").trim() || NaN);
  const editing = new AbortController();
  const on = (type, listener) => box.addEventListener(type, listener, { signal: editing.signal });

  // React hears of complete numbers only, and of no keys or clicks, from which it tracks the caret.
  const get = () => String(Number(typed().toFixed(6)));
  Object.defineProperty(box, "value", { configurable: true, get, set() {} });
  box.setSelectionRange = () => {};
  for (const type of ["input", "change"]) {
    on(type, (event) => Number.isFinite(typed()) || event.stopPropagation());
  }
  on("mouseup", (event) => event.stopPropagation());
  on("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Enter") box.blur();
  });

  on("blur", () => {
    editing.abort();
    Object.defineProperty(box, "value", own);
    delete box.setSelectionRange;
    box.value = box.defaultValue; // React has kept the attribute current.
  });
});
