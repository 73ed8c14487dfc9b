// Plays the built demo in headless Chromium, on WebGPU and on WebGL2: `node demo/web/test.mjs FOLDER`.
// It needs `npm install --prefix demo/web`, and `chromium` on the PATH or a browser's path in $CHROMIUM.
// The pictures that it judged are left in FOLDER-shots.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const site = path.resolve(process.argv[2] ?? "target/web");
const [width, height] = [800, 500];
const quiet = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const webgl = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"];
const webgpu = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"];
const backends = { gl: webgl, webgpu: [...webgl, ...webgpu] };

const types = { "index.html": "text/html", "demo.js": "text/javascript", "demo_bg.wasm": "application/wasm" };
const server = createServer(async (request, response) => {
  const name = new URL(request.url, "http://localhost").pathname.slice(1) || "index.html";
  if (!Object.hasOwn(types, name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": types[name] }).end(await readFile(path.join(site, name)));
});
await once(server.listen(0, "127.0.0.1"), "listening");

/** Polls until `probe` gives something, so that a slow machine only takes longer. */
async function until(what, probe) {
  for (const end = Date.now() + 120_000; Date.now() < end; await new Promise((go) => setTimeout(go, 200))) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`timed out waiting until ${what}`);
}

const pixels = ({ data }) => Array.from({ length: data.length / 4 }, (_, i) => data.subarray(4 * i, 4 * i + 3));
/** The share of a picture in which channel 0, 1 or 2 clearly leads. */
const share = (picture, channel) =>
  pixels(picture).filter((rgb) => rgb.every((value, c) => c === channel || rgb[channel] > value + 40)).length / (width * height);
/** The share of the pixels in which two pictures clearly differ. */
const difference = (a, b) =>
  pixels(a).filter((rgb, i) => rgb.some((value, c) => Math.abs(value - b.data[4 * i + c]) > 24)).length / (width * height);

async function open(browser, backend, scene) {
  const page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(120_000);
  const [lines, errors] = [[], []];
  page.on("console", (message) => (message.type() === "error" ? errors : lines).push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.goto(`http://127.0.0.1:${server.address().port}/?scene=${scene}`);

  const wait = (what, probe) => until(what, () => (assert.deepEqual(errors, []), probe()));
  const logged = (pattern) => wait(`the demo logs ${pattern}`, () => lines.find((line) => pattern.test(line)));
  const picture = (name, holds) =>
    wait(`the ${name} picture is right`, async () => {
      const shot = PNG.sync.read(await page.screenshot({ path: `${site}-shots/${backend}-${name}.png` }));
      return holds(shot) && shot;
    });
  /** Waits until the picture holds and has stopped changing. */
  const still = (name, holds) => {
    let same = 0, last;
    return picture(name, (shot) => {
      same = last?.data.equals(shot.data) ? same + 1 : 0;
      last = shot;
      return same >= 2 && holds(shot);
    });
  };
  assert.match(await logged(/drawing with/), new RegExp(`on ${backend}$`));
  return { page, logged, picture, still };
}

async function playGallery(browser, backend) {
  const { page, picture, still, logged } = await open(browser, backend, "gallery");
  await picture("gallery", (shot) => share(shot, 0) > 0.005 && share(shot, 2) > 0.005);

  // A dropped scene has a known answer: a ball that is gone once the slice has slid past it.
  const scene = `[camera]\nposition = [0, 0, 2]\ntarget = [0, 0, 0]
    [[object]]\nshape = { type = "hypersphere", radius = 0.5 }\ncolor = "#00c000"`;
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "ball.toml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, scene);
  await logged(/opened ball.toml/);
  await page.keyboard.press("KeyH");
  const radius = ((height / 2) * Math.tan(Math.asin(0.5 / 2))) / Math.tan(Math.PI / 6);
  const disc = (Math.PI * radius ** 2) / (width * height);
  await still("ball", (shot) => Math.abs(share(shot, 1) / disc - 1) < 0.05);
  await page.keyboard.down("KeyE");
  await picture("slid", (shot) => share(shot, 1) === 0);
  await page.close();
}

async function playMaze(browser, backend) {
  const { page, logged, still } = await open(browser, backend, "maze");
  for (const key of ["KeyH", "KeyS", "Shift+KeyS"]) await page.keyboard.press(key);
  // Fronts are red, tops green and right sides blue.
  const before = await still("maze", (shot) => [0, 1, 2].every((channel) => share(shot, channel) > 0.02));

  await page.mouse.click(width / 2, height / 2);
  await logged(/dug \[/);
  await page.mouse.move(1, 1);
  const dug = await still("dug", (shot) => difference(shot, before) > 0 && difference(shot, before) < 0.01);
  await page.keyboard.press("KeyZ");
  await still("undone", (shot) => difference(shot, before) === 0);

  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("KeyX")]);
  assert.equal((await readFile(await download.path(), "latin1")).slice(0, 4), "VOX ");
  const [screenshot] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("KeyP")]);
  assert.ok(difference(PNG.sync.read(await readFile(await screenshot.path())), before) < 0.01);
  await page.close();
  return dug;
}

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const mazes = [];
for (const [backend, flags] of Object.entries(backends)) {
  const browser = await chromium.launch({ executablePath, args: [...quiet, ...flags] });
  try {
    await playGallery(browser, backend);
    mazes.push(await playMaze(browser, backend));
    console.log(`${backend}: ok`);
  } finally {
    await browser.close();
  }
}
server.close();
assert.ok(difference(...mazes) < 0.005, "WebGL2 and WebGPU draw the same maze");
