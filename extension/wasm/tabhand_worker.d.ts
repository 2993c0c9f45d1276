// The module that the installer's build script generates from `extension-wasm`.

export default function init(options: { module_or_path: URL }): Promise<unknown>;
export function start(): Promise<void>;
export function dispatch(event: string, args: unknown[]): void;
