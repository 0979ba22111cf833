// Runs the tests on the fixpack.vsix that package.mjs built. Arguments go to Node's test runner.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

process.chdir(join(import.meta.dirname, ".."));
rmSync("out", { recursive: true, force: true });
await build({
  entryPoints: ["test/editor.test.ts", "test/ruff/extension.ts"],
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

const options = ["--enable-source-maps", "--test-reporter=spec", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, [...options, "out/editor.test.js"], { stdio: "inherit" }).status ?? 1;
