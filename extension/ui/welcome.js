// The first-run page.

import { watch } from "./connection.js";
import { showHost } from "./host.js";
import { find } from "./view.js";

watch(({ host }) => {
  showHost(host);
  find("#ready").hidden = host.status !== "connected";
});
