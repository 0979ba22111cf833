import { execFile } from "node:child_process";
import { chmodSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** A fixpack program that is known to run. */
export interface Executable {
  /** Its absolute path. */
  path: string;
  /** What `--version` printed. */
  version: string;
}

const isWindows = process.platform === "win32";
const fileName = isWindows ? "fixpack.exe" : "fixpack";

/**
 * Finds the server and checks that it runs: the one in the setting, or else the workspace's own, or else the extension's.
 * The message of any error tells the user what to do.
 */
export async function findExecutable(extensionPath: string, log: vscode.LogOutputChannel): Promise<Executable> {
  const setting = vscode.workspace.getConfiguration("fixpack").get("path", "").trim();
  if (setting === "") {
    return (await workspaceCopy(log)) ?? bundledCopy(extensionPath);
  }
  const remedy = "Correct fixpack.path, or clear it to let the extension choose the server.";
  const path = setting.replace(/^~(?=[/\\])/, () => homedir());
  // A relative path would name a program in whichever workspace is open.
  if (!isAbsolute(path)) {
    throw new Error(`${path} is not an absolute path. ${remedy}`);
  }
  return probe(path, remedy);
}

/** Returns the first copy that pip or npm has put in a workspace folder and that runs. The project chose its version. */
async function workspaceCopy(log: vscode.LogOutputChannel): Promise<Executable | undefined> {
  // Anyone can put a program in a repository.
  if (!vscode.workspace.isTrusted) {
    return undefined;
  }
  const scripts = isWindows ? "Scripts" : "bin";
  const paths = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => [
    join(uri.fsPath, ".venv", scripts, fileName),
    join(uri.fsPath, "venv", scripts, fileName),
    ...npmCopy(uri.fsPath),
  ]);
  for (const path of paths.filter(existsSync)) {
    try {
      return await probe(path, "It is passed over.");
    } catch (error) {
      log.warn((error as Error).message);
    }
  }
  return undefined;
}

/** Returns the binary that a folder's npm package would run, if it has one. Its launcher would need Node.js on PATH. */
function npmCopy(folder: string): string[] {
  try {
    // pnpm links the package in, and keeps the binary's package beside the link's target.
    const manifest = realpathSync(join(folder, "node_modules", "fixpack", "package.json"));
    return [createRequire(manifest).resolve(`@fixpack/cli-${process.platform}-${process.arch}/${fileName}`)];
  } catch {
    return [];
  }
}

/** Returns the copy inside the extension. */
function bundledCopy(extensionPath: string): Promise<Executable> {
  const path = join(extensionPath, "dist", fileName);
  makeExecutable(path);
  const remedy = `Install the extension for ${process.platform}-${process.arch}, or set fixpack.path to a fixpack program.`;
  return probe(path, remedy);
}

/** Gives a file back the mode that it loses when the extension is unpacked or copied by way of Windows. */
function makeExecutable(path: string): void {
  try {
    if (!isWindows && (statSync(path).mode & constants.S_IXUSR) === 0) {
      chmodSync(path, 0o755);
    }
  } catch {
    // Running it will fail, with a better message.
  }
}

/** Checks that the program at `path` is fixpack. If not, it throws an error that ends in `remedy`. */
async function probe(path: string, remedy: string): Promise<Executable> {
  let version: string;
  try {
    version = (await promisify(execFile)(path, ["--version"], { timeout: 30_000 })).stdout.trim();
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    throw new Error(`${path} ${missing ? "does not exist" : "cannot be run"}. ${remedy}`, { cause });
  }
  if (!version.startsWith("fixpack ")) {
    throw new Error(`${path} is not fixpack. ${remedy}`);
  }
  return { path, version };
}
