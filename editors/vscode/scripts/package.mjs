// Builds fixpack.vsix for this platform, with a server inside that it builds too.
// For a release, .ci/release gives it a server for any platform: --server, --notices, --version, --target and --out.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";

const string = { type: "string" };
const release = parseArgs({
  options: { server: string, notices: string, version: string, target: string, out: string },
}).values;

process.chdir(join(import.meta.dirname, ".."));
if (!existsSync("node_modules")) {
  execSync("npm ci", { stdio: "inherit" });
}
const { build } = await import("esbuild");
const { createVSIX } = await import("@vscode/vsce");
const vsixOptions = { dependencies: false, allowMissingRepository: true, skipLicense: true };

/** Bundles the extension into `outdir`, and returns the folders of the npm packages that went into it. */
async function bundle(outdir) {
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outdir,
    bundle: true,
    platform: "node",
    external: ["vscode"],
    metafile: true,
  });
  const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
  return new Set(Object.keys(metafile.inputs).flatMap((path) => packageFolder.exec(path)?.[0] ?? []));
}

/** Returns a package's licence, under a heading like those of the server's notices. */
function noticeOf(folder) {
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|thirdpartynotices)/i.test(name));
  if (files.length === 0) {
    throw new Error(`${folder} has no licence file: find out on what terms it may be shipped`);
  }
  const texts = files.map((name) => readFileSync(join(folder, name), "utf8"));
  return `\n======== ${folder.replace(/.*node_modules\//, "")} ========\n\n${texts.join("\n")}`;
}

async function packageForThisMachine() {
  rmSync("dist", { recursive: true, force: true });
  execFileSync("go", ["build", "-ldflags=-s -w", "-o", "dist/", "../.."], { stdio: "inherit" });
  await bundle("dist");
  const system = existsSync("/etc/alpine-release") ? "alpine" : process.platform;
  const target = `${system}-${process.arch === "arm" ? "armhf" : process.arch}`;
  await createVSIX({ ...vsixOptions, packagePath: "fixpack.vsix", target });
}

/** Works in a copy of the extension, so that the version in package.json and the server in dist/ stay as they are. */
async function packageForRelease({ server, notices, version, target, out }) {
  const copy = mkdtempSync(join(tmpdir(), "fixpack-vsix-"));
  process.once("exit", () => rmSync(copy, { recursive: true }));
  for (const name of [".vscodeignore", "README.md", "media", "syntaxes"]) {
    cpSync(name, join(copy, name), { recursive: true });
  }
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));

  const dist = join(copy, "dist");
  const packages = await bundle(dist);
  cpSync(server, join(dist, basename(server)));
  writeFileSync(join(dist, basename(notices)), readFileSync(notices, "utf8") + [...packages].map(noticeOf).join(""));
  await createVSIX({ ...vsixOptions, cwd: copy, packagePath: out, target });
}

await (release.server ? packageForRelease(release) : packageForThisMachine());
