// Bundles the viewer into the Python package, which serves it.

import { copyFile, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const folder = "../../server/clumpsim/viewer";
const libraries = ["three", "@msgpack/msgpack"];

await build({
  entryPoints: [
    { in: "src/main.ts", out: "viewer" },
    { in: "src/style/main.css", out: "viewer" },
  ],
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox115", "safari16.4"],
  logLevel: "warning",
});

const licences = await Promise.all(
  libraries.map(async (name) => `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`)}`),
);
await writeFile(`${folder}/licences.txt`, licences.join("\n\n"));
for (const name of ["icon.svg", "index.html"]) await copyFile(name, `${folder}/${name}`);
