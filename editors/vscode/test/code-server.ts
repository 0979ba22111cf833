import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

/** Finds a program on PATH, and resolves any symlinks. */
export function findProgram(name: string): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
  if (!found) {
    throw new Error(`${name} is not on PATH: run .ci/install-tools, and add .tools/bin to PATH`);
  }
  return realpathSync(found);
}

export function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

const quietSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.hover.delay": 3_600_000, // a tooltip can cover what a test is about to click
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

const draft = { scheme: "untitled", path: "draft" };
// Keys for what the tests do too often, or too quickly, for the palette.
const keybindings = [
  { key: "f6", command: "notifications.clearAll" },
  { key: "f7", command: "workbench.action.revertAndCloseActiveEditor" },
  { key: "f8", command: "fixpack.fixAll" },
  // This opens a tab of several diffs, as other extensions do.
  {
    key: "f9",
    command: "runCommands",
    args: { commands: [{ command: "_workbench.changes", args: ["Other", [[draft, null, draft]]] }] },
  },
];

export interface CodeServer {
  url: string;
  /** Replaces the machine settings, the only place where `fixpack.path` can be set. */
  configureMachine(settings: object): void;
  stop(): Promise<void>;
}

/** Returns how to run code-server with the tests' extensions, and all its other state under `home`. */
function invocation(home: string) {
  const program = findProgram("code-server");
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", resolve("out/extensions")];
  const env = {
    ...process.env,
    // The launcher runs the first Node.js that it finds, and extensions start only on code-server's own.
    PATH: [dirname(program), process.env.PATH].join(delimiter),
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "share"),
    EXTENSIONS_GALLERY: "{}",
    RUFF_FOR_TESTS: findProgram("ruff"), // extensions get a login shell's PATH, not this one
  };
  return { program, folders, env };
}

/** Installs these packages for every editor that the tests start. */
export function installExtensions(packages: string[]): void {
  const { program, folders, env } = invocation(resolve("out/installer"));
  execFileSync(program, [...folders, ...packages.flatMap((path) => ["--install-extension", path])], { env });
}

/** Returns the path of the server inside the installed extension. */
export function bundledServer(): string {
  const folder = readdirSync("out/extensions").find((name) => name.startsWith("fixpack.fixpack-"));
  if (!folder) {
    throw new Error("the extension is not installed in out/extensions");
  }
  return resolve("out/extensions", folder, "dist/fixpack");
}

/** Starts VS Code's server on loopback with these user settings, and all its state under `home`. */
export async function startCodeServer(home: string, userSettings: object): Promise<CodeServer> {
  const { program, folders, env } = invocation(home);
  const data = join(home, "data");
  const configureMachine = (settings: object) => {
    writeJson(join(data, "Machine", "settings.json"), settings);
  };
  configureMachine({});
  writeJson(join(data, "User", "settings.json"), { ...quietSettings, ...userSettings });
  writeJson(join(data, "User", "keybindings.json"), keybindings);

  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const child = spawn(program, [...folders, ...offline, "--bind-addr", "127.0.0.1:0", "--auth", "none"], {
    env,
    detached: true, // a process group of its own, so that its children can be ended with it
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const kill = () => {
    if (child.pid && child.exitCode === null && child.signalCode === null) {
      process.kill(-child.pid, "SIGKILL");
    }
  };
  const stop = async () => {
    kill();
    await exited;
  };
  process.once("exit", kill);

  for await (const line of createInterface({ input: child.stdout })) {
    const url = /listening on (http\S+)/.exec(line)?.[1];
    if (url) {
      child.stdout.resume();
      return { url, configureMachine, stop };
    }
  }
  throw new Error("code-server ended before it listened");
}
