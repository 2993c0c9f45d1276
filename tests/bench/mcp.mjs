// The one MCP client that every server is timed through: JSON-RPC lines on stdio, and nothing else.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const CALL_MS = 120_000;

export class Client {
  #pending = new Map();
  #lastId = 0;
  #stderr = "";

  /** Starts a server, and resolves once it has listed its tools. */
  static async start(launch) {
    const client = new Client(launch);
    await client.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "Benchmark", version: "1" },
    });
    client.#write({ method: "notifications/initialized" });
    client.tools = (await client.#request("tools/list", {})).tools;
    return client;
  }

  constructor({ command: [program, ...args], env, cwd }) {
    this.child = spawn(program, args, { env, cwd });
    this.child.stderr.on("data", (text) => (this.#stderr = (this.#stderr + text).slice(-2000)));
    this.ended = once(this.child, "exit").finally(() => {
      for (const answer of this.#pending.values()) answer({ error: { message: `the server ended: ${this.#stderr}` } });
    });
    createInterface(this.child.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      if (!message.method) this.#pending.get(message.id)?.(message);
    });
  }

  #write(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  async #request(method, params) {
    const id = ++this.#lastId;
    const answer = new Promise((resolve) => this.#pending.set(id, resolve));
    const timer = setTimeout(() => this.#pending.get(id)({ error: { message: "no answer" } }), CALL_MS);
    this.#write({ id, method, params });
    const { result, error } = await answer;
    clearTimeout(timer);
    this.#pending.delete(id);
    if (error) throw new Error(`${params.name ?? method}: ${error.message}`);
    return result;
  }

  /** The text of a tool's reply. A failure is thrown, so that it is never timed as a success. */
  async call(name, args = {}) {
    const { content, isError } = await this.#request("tools/call", { name, arguments: args });
    const text = content.map((part) => part.text ?? "").join("\n");
    if (isError) throw new Error(`${name} ${JSON.stringify(args)}: ${text.slice(0, 2000)}`);
    return text;
  }

  async close() {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 3000);
    await this.ended;
    clearTimeout(timer);
  }
}
