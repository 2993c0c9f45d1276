// The demo's order, placed by the official TypeScript client. run.mjs starts it.
import assert from "node:assert/strict";
import process from "node:process";
import { URL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { shop, command, args, url, token } = JSON.parse(process.argv[2]);
const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
  : new StdioClientTransport({ command, args, env: process.env });
const client = new Client({ name: "TypeScript client", version: "1" });
await client.connect(transport);

async function call(tool, given = {}) {
  const { content, isError } = await client.callTool({ name: `browser_${tool}`, arguments: given });
  assert(!isError, content[0].text);
  return content;
}

const { tools } = await client.listTools();
const [{ text: page }] = await call("navigate", { url: shop });
const ref = (pattern) => new RegExp(`${pattern}.*?\\[ref=(e\\d+)\\]`, "s").exec(page)[1];
const field = (name, type, value) => ({ target: ref(`${type} "${name}"`), name, type, value });
await call("click", { target: ref('Copper kettle.*?button "Add to basket"') });
const fields = [
  field("Name", "textbox", "Ada"),
  field("Address", "textbox", "12 Engine Row"),
  field("Delivery", "combobox", "Next day"),
];
await call("fill_form", { fields });
const [receipt] = await call("click", { target: ref('button "Place order"') });
assert.match(receipt.text, /Thank you, Ada. Order 1042 goes to 12 Engine Row. Delivery: Next day./);
assert.equal((await call("take_screenshot"))[1].type, "image");
await call("close");
await call("shutdown");
await client.close();
process.stdout.write(`${tools.length} tools, and the order was placed\n`);
