// Shared by the report and the workshop.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.readings) return;
  const reading = target.dataset.readings.split("|")[target.value];
  target.previousElementSibling.textContent = reading;
  target.setAttribute("aria-valuetext", reading);
});

addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
