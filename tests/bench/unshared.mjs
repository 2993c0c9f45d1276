// Shows that a tab which was never shared runs none of Tabhand's code, by asking the JavaScript engine what it has.
import assert from "node:assert/strict";
import { until } from "./wait.mjs";

/** A tab's worlds other than the page's own, and the scripts that did not come from the site. */
async function foreignCode(tab, site) {
  const collect = async (domain, event) => {
    const found = [];
    const listener = ({ sessionId, params }) => sessionId === tab.session && found.push(params);
    tab.browser.on(`${domain}.${event}`, listener);
    // Enabling a domain reports all that exists already.
    await tab.send(`${domain}.enable`);
    tab.browser.off(`${domain}.${event}`, listener);
    await tab.send(`${domain}.disable`);
    return found;
  };
  const worlds = await collect("Runtime", "executionContextCreated");
  const scripts = await collect("Debugger", "scriptParsed");
  return {
    worlds: worlds.filter(({ context }) => !context.auxData.isDefault).length,
    scripts: scripts.filter(({ url }) => !url.startsWith(site)).length,
  };
}

export async function unshared(session) {
  const { browser, contender, site } = session;
  // On the very site that the agent holds, and open while the agent works.
  const url = `${site}/shop/checkout?unshared`;
  const { targetId } = await browser.send("Target.createTarget", { url });
  await until("the other tab", async () => (await browser.target(url))?.title === "Your order");
  await session.tab.send("Page.bringToFront");
  await session.load("/counter/0");
  await contender.act(
    session,
    { verb: "click", ref: session.refOf(/button "Add"/, [await contender.snapshot(session)]) },
    true,
  );

  const { attached } = await browser.target(url);
  const other = { attached, ...(await foreignCode(await browser.tab(url), site)) };
  const shared = await foreignCode(session.tab, site);
  await browser.send("Target.closeTarget", { targetId });
  assert.deepEqual(other, { attached: false, worlds: 0, scripts: 0 });
  assert(shared.worlds > 0 && shared.scripts > 0, "the check does not find Tabhand's code even in the shared tab");
  return { other, shared };
}
