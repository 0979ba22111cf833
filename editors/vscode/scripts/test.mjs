// Runs the tests on the fixpack.vsix that package.mjs built. An argument names a subject, such as "view" for
// test/view.test.ts, or is an option of Node's test runner. With no subject, all run.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

process.chdir(join(import.meta.dirname, ".."));
const options = process.argv.slice(2).filter((argument) => argument.startsWith("-"));
const subjects = process.argv.slice(2).filter((argument) => !argument.startsWith("-"));
const programs = readdirSync("test")
  .filter((name) => (subjects.length > 0 ? subjects.includes(name.split(".")[0]) : name.endsWith(".test.ts")))
  .map((name) => name.replace(/\.ts$/, ""));
if (programs.length < subjects.length) {
  throw new Error(`test/ has no file for one of these subjects: ${subjects.join(", ")}`);
}

rmSync("out", { recursive: true, force: true });
await build({
  entryPoints: [...programs, "install", "ruff/extension"].map((name) => `test/${name}.ts`),
  outdir: "out",
  bundle: true,
  platform: "node",
  sourcemap: "inline",
  external: ["vscode", "playwright-core"],
});
cpSync("test/ruff/manifest.json", "out/ruff/package.json");
await createVSIX({
  cwd: "out/ruff",
  packagePath: "out/ruff.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

const node = (...args) => spawnSync(process.execPath, ["--enable-source-maps", ...args], { stdio: "inherit" }).status;
// Each subject has an editor of its own. Two at a time keep the machine busy while one waits.
const runner = ["--test", "--test-concurrency=2", "--test-reporter=spec", ...options];
const passed = node("out/install.js") === 0 && node(...runner, ...programs.map((name) => `out/${name}.js`)) === 0;
process.exitCode = passed ? 0 : 1;
