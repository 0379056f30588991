// node ask.mjs PACKAGES COUNT: has Tint compile 0.wgsl, 1.wgsl… of the current folder, and writes a
// letter for each to `verdicts`: accepted, not uniform, or x for any other error.
import fs from "node:fs";

const [packages, count] = process.argv.slice(2);
const webgpu = await import(`${packages}/node_modules/webgpu/index.js`);
// Dawn's null backend compiles shaders without a GPU. The instance must outlive its device.
globalThis.instance = webgpu.create(["backend=null"]);
const device = await (await instance.requestAdapter()).requestDevice({ requiredFeatures: ["subgroups"] });
device.onuncapturederror = (event) => event.preventDefault();

async function letter(seed) {
  const code = fs.readFileSync(`${seed}.wgsl`, "utf8");
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const errors = messages.filter(({ type }) => type === "error");
  if (errors.length === 0) return "a";
  return /uniform control flow|to be uniform/.test(errors[0].message) ? "u" : "x";
}

let letters = "";
while (letters.length < count) letters += await letter(letters.length);
fs.writeFileSync("verdicts", letters);
process.exit();
