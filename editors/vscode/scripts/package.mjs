// Builds fixpack.vsix for this platform, with the server inside.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

process.chdir(join(import.meta.dirname, ".."));
if (!existsSync("node_modules")) {
  execSync("npm ci", { stdio: "inherit" });
}
const { build } = await import("esbuild");
const { createVSIX } = await import("@vscode/vsce");

rmSync("dist", { recursive: true, force: true });
execFileSync("go", ["build", "-ldflags=-s -w", "-o", "dist/", "../.."], { stdio: "inherit" });
await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  platform: "node",
  external: ["vscode"],
});

const system = existsSync("/etc/alpine-release") ? "alpine" : process.platform;
await createVSIX({
  packagePath: "fixpack.vsix",
  target: `${system}-${process.arch === "arm" ? "armhf" : process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
