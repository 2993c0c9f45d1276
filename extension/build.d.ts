/** Names the build. The installer writes `build.js` when it unpacks the extension. */
export const BUILD: string;
