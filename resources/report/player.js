// Plays the scenes that studio/report/clips.py records. There is one player, in a dialog.
"use strict";

const PRECISION = 100;
const MOST_WIDTH = 960, MOST_HEIGHT = 480;

const player = document.getElementById("player"), pause = document.getElementById("pause");
const [canvas, slider, speed, caption] = ["canvas", "input", "select", "output"].map((it) => player.querySelector(it));
const pen = canvas.getContext("2d");
let show = null, position = 0, isRunning = false, lastTime = 0;

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function load(address) {
  const image = new Image();
  image.src = address;
  await image.decode();
  return image;
}

function drawSprite(number, x, y, size) {
  const side = show.atlas.naturalWidth, own = show.sprites[number - show.atlas.naturalHeight / side];
  if (own) pen.drawImage(own, x, y, size, size);
  else pen.drawImage(show.atlas, 0, number * side, side, side, x, y, size, size);
}

function drawFigure([number, x, y, size, degrees, isMirrored]) {
  const scale = show.zoom / PRECISION;
  pen.save();
  pen.translate(Math.round(x * scale), Math.round((y - size / 2) * scale));
  pen.rotate((degrees * Math.PI) / 180);
  pen.scale(isMirrored ? -1 : 1, 1);
  drawSprite(number, (-size * scale) / 2, (-size * scale) / 2, size * scale);
  pen.restore();
}

function drawTiles(left, top, changed) {
  const { set, clip, zoom } = show, changes = new Map(changed.map(([x, y, number]) => [`${x},${y}`, number]));
  for (let y = Math.floor(top); y < top + clip.view[1]; y++) {
    for (let x = Math.floor(left); x < left + clip.view[0]; x++) {
      const number = changes.get(`${x},${y}`) ?? set.tiles[y]?.[x];
      if (number !== undefined) drawSprite(number, x * zoom, y * zoom, zoom);
    }
  }
}

// A map's own art: all that stays, and over it each piece that can change but has not.
function drawArt(changed) {
  const { set: { art }, zoom, images: [lasting, pieces] } = show, scale = zoom / art.detail;
  const gone = new Set(changed.map(([x, y]) => `${x},${y}`)), [left, top] = art.corner.map((tiles) => tiles * zoom);
  pen.imageSmoothingEnabled = !art.isPixelArt || scale < 1;
  pen.drawImage(lasting, left, top, lasting.width * scale, lasting.height * scale);
  for (const [column, row, x, y, width, height] of art.pieces) {
    if (gone.has(`${column},${row}`)) continue;
    pen.drawImage(pieces, x, y, width, height, left + x * scale, top + y * scale, width * scale, height * scale);
  }
  pen.imageSmoothingEnabled = show.set.isSmooth;
  for (const [x, y, number] of changed) drawSprite(number, x * zoom, y * zoom, zoom);
}

// The cell of the finding that is shown, as on the level's picture.
function outline(x, y) {
  for (const [colour, width] of [["black", 4], ["white", 2]]) {
    [pen.strokeStyle, pen.lineWidth] = [colour, width];
    pen.strokeRect(x * show.zoom, y * show.zoom, show.zoom, show.zoom);
  }
}

function draw() {
  const { set, clip, zoom } = show, at = Math.floor(position), [x, y, figures, readout, changed] = clip.shots[at];
  const left = x / PRECISION, top = y / PRECISION, sky = pen.createLinearGradient(0, 0, 0, canvas.height);
  set.sky.forEach((colour, end) => sky.addColorStop(end, colour));
  pen.resetTransform();
  pen.fillStyle = sky;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingEnabled = set.isSmooth;
  pen.translate(-Math.round(left * zoom), -Math.round(top * zoom));
  // From the side, all but the player come out from behind the tiles.
  const behind = set.isSideView && !set.art ? figures.length - 1 : 0;
  figures.slice(0, behind).forEach(drawFigure);
  if (set.art) drawArt(changed);
  else drawTiles(left, top, changed);
  if (show.cell) outline(...show.cell);
  figures.slice(behind).forEach(drawFigure);
  const moment = at === clip.shots.length - 1 ? clip.ending : `${(clip.start + at * clip.step).toFixed(1)} s`;
  caption.textContent = [clip.name, moment, readout].filter(Boolean).join(" · ");
  slider.value = at;
}

function run(shouldRun) {
  if (shouldRun && !isRunning) requestAnimationFrame((time) => tick((lastTime = time)));
  isRunning = shouldRun;
  pause.textContent = shouldRun ? "Pause" : "Play";
}

function tick(time) {
  if (!isRunning) return;
  position = Math.min(position + ((time - lastTime) / 1000 / show.clip.step) * speed.value, slider.max);
  lastTime = time;
  draw();
  if (position < slider.max) requestAnimationFrame(tick);
  else run(false);
}

async function begin(button) {
  const level = button.closest(".level");
  const [set, clip] = await Promise.all([level.dataset.set, button.dataset.clip].map(unpack));
  clip.shots.forEach((shot, at) => (shot[4] ??= clip.shots[at - 1][4]));
  const zoom = Math.max(Math.floor(Math.min(MOST_WIDTH / clip.view[0], MOST_HEIGHT / clip.view[1])), 1);
  const [sprites, images] = await Promise.all([set.sprites, set.art?.images ?? []].map((it) => Promise.all(it.map(load))));
  const { title, about = "", cell } = button.dataset;
  show = { set, clip, zoom, sprites, images, atlas: document.getElementById(`atlas-${set.game}`), cell: cell?.split(",") };
  [canvas.width, canvas.height] = clip.view.map((tiles) => tiles * zoom);
  [position, slider.max] = [0, clip.shots.length - 1];
  document.getElementById("player-title").textContent = `${title} in ${level.dataset.name}`;
  document.getElementById("player-about").textContent = about;
  if (!player.open) player.showModal();
  draw();
  run(true);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-clip]");
  if (button) begin(button);
  else if (target === player || target.closest("#close")) player.close(); // its backdrop counts as the dialog itself
});
player.addEventListener("close", () => run(false));
pause.addEventListener("click", () => {
  if (position >= slider.max) position = 0;
  run(!isRunning);
});
slider.addEventListener("input", () => {
  run(false);
  position = Number(slider.value);
  draw();
});
