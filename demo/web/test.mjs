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

/** The browser tells of a new address in its own time, which may be after the demo's log. */
const addressed = (page, search) => until(`the address is ${search}`, () => new URL(page.url()).search === search);

const pixels = ({ data }) => Array.from({ length: data.length / 4 }, (_, i) => data.subarray(4 * i, 4 * i + 3));
/** The share of a picture in which channel 0, 1 or 2 clearly leads. */
const share = (picture, channel) =>
  pixels(picture).filter((rgb) => rgb.every((value, c) => c === channel || rgb[channel] > value + 40)).length / (picture.data.length / 4);
/** The share of the pixels in which two pictures clearly differ. */
const difference = (a, b) =>
  pixels(a).filter((rgb, i) => rgb.some((value, c) => Math.abs(value - b.data[4 * i + c]) > 24)).length / (a.data.length / 4);

async function open(browser, backend, scene, options = {}) {
  const page = await browser.newPage({ viewport: { width, height }, ...options });
  page.setDefaultTimeout(120_000);
  const [lines, errors] = [[], []];
  page.on("console", (message) => (message.type() === "error" ? errors : lines).push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.goto(`http://127.0.0.1:${server.address().port}/?scene=${scene}`);

  const wait = (what, probe) => until(what, () => (assert.deepEqual(errors, []), probe()));
  /** Waits for a line, and takes it out of `lines`. */
  const logged = async (pattern) => {
    const line = await wait(`the demo logs ${pattern}`, () => lines.find((line) => pattern.test(line)));
    return lines.splice(lines.indexOf(line), 1)[0];
  };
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
  return { page, lines, logged, picture, still };
}

async function playGallery(browser, backend) {
  const { page, picture, still, logged } = await open(browser, backend, "nonsense");
  await logged(/There is no scene "nonsense"/);
  await addressed(page, "?scene=gallery");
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
  await page.reload();
  await logged(/opened ball.toml/);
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

const count = (lines, pattern) => lines.filter((line) => pattern.test(line)).length;

/** Fingers on a phone, a reload, and a lost context. */
async function playPhone(browser) {
  const phone = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true, deviceScaleFactor: 1.25 };
  const { page, lines, logged, picture, still } = await open(browser, "gl", "Maze", phone);
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const isMaze = (shot) => [0, 1, 2].every((channel) => share(shot, channel) > 0.02);
  await picture("phone", isMaze);
  for (const key of ["KeyS", "Shift+KeyS"]) await page.keyboard.press(key);
  const far = await still("phone", isMaze);

  await touch("touchStart", [195, 360]);
  await touch("touchCancel");
  await touch("touchStart", [195, 360], [235, 360]);
  await touch("touchMove", [195, 360], [265, 360]);
  await touch("touchEnd");
  await still("pinched", (shot) => share(shot, 1) > 1.2 * share(far, 1));
  assert.equal(count(lines, /dug/), 0);
  await page.touchscreen.tap(195, 360);
  await logged(/dug \[/);
  const dug = await still("tapped", isMaze);

  await page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await logged(/drawing with/);
  await still("recovered", (shot) => difference(shot, dug) < 0.001);

  const exported = async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+KeyS")]);
    return (await readFile(await download.path(), "utf8")).match(/^dug = .*$/m)?.[0];
  };
  const before = await exported();
  assert.ok(before);
  await page.reload();
  await logged(/Your changes to this scene are back/);
  await logged(/drawing with/);
  await picture("reloaded", isMaze);
  assert.equal(await exported(), before);

  // Menu unfolds the panel under the scene, where Tesseract is the second scene.
  await page.touchscreen.tap(50, 35);
  await picture("unfolded", (shot) => pixels(shot).at(-1).every((value) => value < 48));
  await page.touchscreen.tap(195, 485);
  await logged(/opened tesseract/);
  await addressed(page, "?scene=tesseract");
  await page.close();
}

/** A Mac's keys, the browser's own keys, and the dialog. */
async function playKeys(browser) {
  const userAgent = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15";
  const { page, lines, logged } = await open(browser, "gl", "maze", { userAgent, viewport: { width: 320, height: 240 } });
  const isCancelled = (init) =>
    page.evaluate((init) => !document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true })), init);
  for (const init of [{ key: "F5" }, { key: "Tab" }, { key: "r", ctrlKey: true }, { key: "l", metaKey: true }, { key: "ArrowLeft", altKey: true }]) {
    assert.equal(await isCancelled(init), false, JSON.stringify(init));
  }
  assert.ok(await isCancelled({ key: " ", code: "Space" }));
  await page.keyboard.press("Meta+KeyX");

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Meta+KeyO")]);
  const scene = 'object = [{ shape = { type = "polytope", file = "models/simplex.off" } }]';
  const model = await readFile(new URL("../tests/support/simplex.off", import.meta.url));
  await chooser.setFiles([["simplex.off", model], ["pair.toml", Buffer.from(scene)]].map(([name, buffer]) => ({ name, buffer, mimeType: "text/plain" })));
  await logged(/opened pair.toml/);
  assert.equal(count(lines, /Saved/), 0);
  await page.close();
}

async function playWithNoGraphics(browser) {
  const page = await browser.newPage();
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await until("it says why it cannot draw", async () => /neither WebGPU nor WebGL2/.test(await page.textContent("#message")));
  await page.close();
}

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const mazes = [];
for (const [backend, flags] of Object.entries(backends)) {
  const browser = await chromium.launch({ executablePath, args: [...quiet, ...flags] });
  try {
    await playGallery(browser, backend);
    mazes.push(await playMaze(browser, backend));
    if (backend === "gl") {
      for (const play of [playPhone, playKeys, playWithNoGraphics]) await play(browser);
    }
    console.log(`${backend}: ok`);
  } finally {
    await browser.close();
  }
}
server.close();
assert.ok(difference(...mazes) < 0.005, "WebGL2 and WebGPU draw the same maze");
