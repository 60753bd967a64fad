// Leads from a finding or a note to its pin, and shows the smaller findings' pins while their list is open.

for (const badge of document.querySelectorAll("button.badge")) {
  badge.addEventListener("click", () => {
    document.querySelectorAll(".chosen").forEach((it) => it.classList.remove("chosen"));
    // A level has two pictures, of which the width of the screen hides one.
    for (const pointer of document.querySelectorAll(`[data-of="${badge.parentElement.id}"]`)) {
      // Firefox's scrollIntoView does not go sideways to a part of an SVG.
      const scroller = pointer.closest(".scrolls"), [pin, view] = [pointer, scroller].map((it) => it.getBoundingClientRect());
      if (!view.width) continue;
      scroller.scrollBy(pin.left + pin.width / 2 - view.left - view.width / 2, 0);
      scrollBy(0, pin.top + pin.height / 2 - innerHeight / 2);
      pointer.classList.add("chosen");
    }
  });
}
for (const list of document.querySelectorAll(".smaller")) {
  list.addEventListener("toggle", () => list.closest(".level").classList.toggle("shows-smaller", list.open));
}
addEventListener("beforeprint", () => document.querySelector(".printed")?.setAttribute("open", ""));
