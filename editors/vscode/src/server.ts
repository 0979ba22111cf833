import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  State,
} from "vscode-languageclient/node";
import { createClient, settings } from "./client";
import { findExecutable } from "./executable";
import { showError } from "./messages";
import type { Commands } from "./protocol";
import type { Status } from "./status";

/** The language server's life: starting it, calling it, and saying what to do when it is gone. */
export class Server {
  private client: LanguageClient | undefined;
  /** The latest restart. Each waits for the one before, so that two servers never run at once. */
  private settled = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: Status,
  ) {}

  restart(): Promise<void> {
    this.settled = this.settled.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.settled;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      await client?.dispose();
    } catch (error) {
      this.log.warn("The server did not stop cleanly.", error);
    }
  }

  async sendSettings(): Promise<void> {
    await this.settled;
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { fixpack: settings() },
      });
    }
  }

  /** Returns the running client. What it throws tells the user what to do. */
  async ready(): Promise<LanguageClient> {
    await this.settled;
    if (!this.client?.isRunning()) {
      throw new Error("The fixpack server is not running. Run “fixpack: Restart Server”.");
    }
    return this.client;
  }

  async execute<Name extends keyof Commands>(
    command: Name,
    argument: Commands[Name]["argument"],
  ): Promise<Commands[Name]["result"]> {
    const client = await this.ready();
    const result: unknown = await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
    return result as Commands[Name]["result"];
  }

  private async start(): Promise<void> {
    this.status.starting();
    try {
      const { path, version } = await findExecutable(this.extensionPath);
      this.log.info(`Starting ${version} at ${path}`);
      this.client = createClient(path, this.log, () => {
        this.fail("The fixpack server keeps crashing. Its log may say why.", "Restart", "fixpack.restart");
      });
      this.client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) {
          this.status.running(version);
        }
      });
      await this.client.start();
    } catch (error) {
      this.log.error("The server did not start.", error instanceof Error ? (error.cause ?? error) : error);
      const reason = error instanceof Error ? error.message : String(error);
      this.fail(`fixpack cannot start: ${reason}`, "Open Settings", "workbench.action.openSettings", "fixpack.path");
    }
  }

  /** Shows why there is no server, with a button that runs the remedy's command. */
  private fail(message: string, remedy: string, command: string, ...args: string[]): void {
    this.status.stopped(message);
    showError(message, {
      [remedy]: () => vscode.commands.executeCommand(command, ...args),
      "Show Log": () => vscode.commands.executeCommand("fixpack.showLog"),
    });
  }
}

/** The URI of the file being edited, by which the server chooses the project. */
export function activeUri(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri.toString() : undefined;
}
