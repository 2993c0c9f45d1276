// Whether a script may run in this document. The page's own scripts have not run yet, so nothing here is theirs.
// The worker joins these lines into one, so a comment must have a line to itself.
(function (/** @type {{ sites: string[], anywhere: boolean, never: string[] }} */ { sites, anywhere, never }) {
  const host = location.hostname.replace(/\.$/, "");
  const origin = location.origin.replace(`${host}.`, host);
  const bars = (/** @type {string} */ pattern) =>
    [location.origin, origin, host].includes(pattern) || host.endsWith(`.${pattern}`);
  return sites.includes(location.origin) || (anywhere && /^https?:$/.test(location.protocol) && !never.some(bars));
});
