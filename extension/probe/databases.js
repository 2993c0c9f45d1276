// Saves and restores a site's IndexedDB, which an isolated world shares with the page.
/* global UnsavableValue, decodedMember, encodedMember -- stored_values.js */

/** @typedef {{ name: string, keyPath?: string, keyPathArray?: string[] }} Keyed */
/** @typedef {Keyed & { multiEntry: boolean, unique: boolean }} SavedIndex */
/** @typedef {Keyed & { autoIncrement: boolean, indexes: SavedIndex[], records: Record<string, unknown>[] }} SavedStore */
/** @typedef {{ name: string, version: number, stores: string }} SavedDatabase Its stores are JSON text. */

/** The database in which a saved one is tried out. */
const TRIAL_DATABASE = "tabhand-trial";

/** How long the page gets to let go of a database, or to end its own transaction. */
const DATABASE_WAIT_MS = 4000;

/** How long one database may take to be read. */
const DATABASE_READ_MS = 15_000;

const heldError = () => new DOMException("", "Held");

/**
 * What the request gives.
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Opens a database. A request cannot be taken back, so one that has been given up is kept from doing anything.
 * @param {string} name
 * @param {number} [version]
 * @param {(upgrade: IDBTransaction) => void} [build] Without it, nothing is made or upgraded.
 * @returns {Promise<IDBDatabase>}
 */
function openDatabase(name, version, build) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    const giveUp = setTimeout(() => {
      build = undefined;
      request.onsuccess = () => request.result.close();
      reject(heldError());
    }, DATABASE_WAIT_MS);
    request.onupgradeneeded = () => {
      clearTimeout(giveUp);
      const upgrade = /** @type {IDBTransaction} */ (request.transaction);
      if (!build) return upgrade.abort();
      upgrade.onabort = () => reject(upgrade.error ?? new DOMException("", "AbortError"));
      abortOnError(upgrade, build, reject);
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      clearTimeout(giveUp);
      resolve(request.result);
    };
  });
}

/** @type {(transaction: IDBTransaction, work: (transaction: IDBTransaction) => void, fail: (why: unknown) => void) => void} */
function abortOnError(transaction, work, fail) {
  try {
    work(transaction);
  } catch (error) {
    fail(error);
    transaction.abort();
  }
}

/**
 * Works in one transaction on all the stores, which is kept whole or not at all.
 * @param {IDBDatabase} database
 * @param {IDBTransactionMode} mode
 * @param {(transaction: IDBTransaction) => void} work
 * @returns {Promise<unknown>}
 */
function transact(database, mode, work) {
  return new Promise((resolve, reject) => {
    const names = [...database.objectStoreNames];
    if (names.length === 0) return resolve(null);
    const transaction = database.transaction(names, mode);
    const giveUp = setTimeout(() => {
      reject(heldError());
      transaction.abort();
    }, DATABASE_WAIT_MS);
    // No request is answered before the page's own transactions have ended.
    transaction.objectStore(names[0]).getKey(0).onsuccess = () => {
      clearTimeout(giveUp);
      abortOnError(transaction, work, reject);
    };
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {(source: IDBObjectStore | IDBIndex) => Keyed} */
function keyedAs({ name, keyPath }) {
  return keyPath === null ? { name } : Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath };
}

/** @type {(transaction: IDBTransaction) => SavedStore[]} */
function storesOf(transaction) {
  return [...transaction.objectStoreNames].map((name) => {
    const store = transaction.objectStore(name);
    const indexes = [...store.indexNames].map((name) => store.index(name));
    const saved = indexes.map((index) => ({ ...keyedAs(index), multiEntry: index.multiEntry, unique: index.unique }));
    return { ...keyedAs(store), autoIncrement: store.autoIncrement, indexes: saved, records: [] };
  });
}

/**
 * Reads a database, and counts the records that have no form in a file by their store and the reason.
 * @param {string} name
 * @param {number} most In bytes of JSON.
 */
async function readDatabase(name, most) {
  const database = await openDatabase(name);
  const deadline = performance.now() + DATABASE_READ_MS;
  /** @type {SavedStore[]} */
  let stores = [];
  /** @type {Map<string, { store: string, why: string, count: number }>} */
  const omitted = new Map();
  let bytes = 0;
  /** @type {string | null} */
  let limit = null;

  /** @type {(store: SavedStore, cursor: IDBCursorWithValue) => void} */
  const keep = (store, { key, value }) => {
    try {
      const hasOwnKey = store.keyPath === undefined && !store.keyPathArray;
      const record = { ...(hasOwnKey && encodedMember("key", key)), ...encodedMember("value", value) };
      bytes += new TextEncoder().encode(JSON.stringify(record)).length + 1;
      store.records.push(record);
    } catch (error) {
      // Anything else that is thrown tells of a string that is too long to make.
      if (!(error instanceof UnsavableValue)) return void (bytes = Infinity);
      const kind = `${error.message} ${store.name}`;
      omitted.set(kind, { store: store.name, why: error.message, count: (omitted.get(kind)?.count ?? 0) + 1 });
    }
  };
  await transact(database, "readonly", (transaction) => {
    stores = storesOf(transaction);
    for (const store of stores) {
      const request = transaction.objectStore(store.name).openCursor();
      request.onsuccess = () => {
        if (request.result) keep(store, request.result);
        limit ??= bytes > most ? "size" : performance.now() > deadline ? "time" : null;
        if (!limit) request.result?.continue();
      };
    }
  }).finally(() => database.close());
  if (limit) return { name, left: limit };
  return { name, version: database.version, stores: JSON.stringify(stores), omitted: [...omitted.values()] };
}

/** @param {{ most: number }} request */
async function readDatabases({ most }) {
  const names = (await indexedDB.databases()).map(({ name = "" }) => name).filter((name) => name !== TRIAL_DATABASE);
  const read = (/** @type {string} */ name) => readDatabase(name, most).catch((error) => ({ name, left: error?.name }));
  return Promise.all(names.sort().map(read));
}

/** @type {(transaction: IDBTransaction, stores: SavedStore[]) => void} */
function fillStores(transaction, stores) {
  for (const { name, records } of stores) {
    const store = transaction.objectStore(name);
    store.clear();
    for (const record of records) store.add(decodedMember(record, "value"), decodedMember(record, "key"));
  }
}

/** @type {(stores: SavedStore[]) => (upgrade: IDBTransaction) => void} */
const building = (stores) => (upgrade) => {
  for (const old of [...upgrade.db.objectStoreNames]) upgrade.db.deleteObjectStore(old);
  for (const { name, keyPath, keyPathArray, autoIncrement, indexes } of stores) {
    const store = upgrade.db.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
    for (const { name, keyPath = "", keyPathArray, unique, multiEntry } of indexes) {
      store.createIndex(name, keyPathArray ?? keyPath, { unique, multiEntry });
    }
  }
  fillStores(upgrade, stores);
};

/**
 * Equal for stores that differ only in their records.
 * @param {SavedStore[]} stores
 */
function schemaOf(stores) {
  /** @type {(keyed: Keyed, more: unknown[]) => string} */
  const line = ({ name, keyPath, keyPathArray }, more) => JSON.stringify([name, keyPathArray ?? keyPath, more]);
  const ofIndex = (/** @type {SavedIndex} */ index) => line(index, [index.unique, index.multiEntry]);
  return String(stores.map((store) => line(store, [store.autoIncrement, store.indexes.map(ofIndex).sort()])).sort());
}

/**
 * The site's own database of this name, if it has one, and whether only its records differ from the saved one's.
 * @param {SavedDatabase} saved
 */
async function presentDatabase({ name, version, stores }) {
  if (!(await indexedDB.databases()).some((present) => present.name === name)) return { version: 0, isAlike: false };
  const database = await openDatabase(name);
  let schema = "";
  await transact(database, "readwrite", (transaction) => (schema = schemaOf(storesOf(transaction)))).finally(() =>
    database.close(),
  );
  return {
    version: database.version,
    isAlike: database.version === version && schema === schemaOf(JSON.parse(stores)),
  };
}

/**
 * Finds out, with no change to the site's data, whether a database can be restored.
 * @param {SavedDatabase} saved
 */
async function tryDatabase(saved) {
  await resultOf(indexedDB.deleteDatabase(TRIAL_DATABASE));
  (await openDatabase(TRIAL_DATABASE, saved.version, building(JSON.parse(saved.stores)))).close();
  await resultOf(indexedDB.deleteDatabase(TRIAL_DATABASE));
  const present = await presentDatabase(saved);
  if (present.version === 0 || present.isAlike) return;
  // An upgrade begins only once all who hold the database have let go. This one is then aborted.
  await openDatabase(saved.name, present.version + 1).catch((error) => {
    if (error?.name !== "AbortError") throw error;
  });
}

/** @param {SavedDatabase} saved */
async function writeDatabase(saved) {
  const { name, version } = saved;
  const [present, stores] = [await presentDatabase(saved), JSON.parse(saved.stores)];
  if (present.isAlike) {
    // This needs nobody to let go of it.
    const database = await openDatabase(name);
    await transact(database, "readwrite", (all) => fillStores(all, stores)).finally(() => database.close());
  } else if (present.version < version) {
    (await openDatabase(name, version, building(stores))).close();
  } else {
    await recreateDatabase(saved, present.version);
  }
}

/**
 * A version cannot be lowered. A deletion cannot be taken back either, so it is asked for only while nobody holds the
 * database, and with the new one next in line.
 * @param {SavedDatabase} saved
 * @param {number} present
 */
async function recreateDatabase({ name, version, stores }, present) {
  /** @type {Promise<IDBDatabase> | undefined} */
  let recreated;
  const whileAlone = (/** @type {IDBTransaction} */ upgrade) => {
    indexedDB.deleteDatabase(name);
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => building(JSON.parse(stores))(/** @type {IDBTransaction} */ (request.transaction));
    recreated = resultOf(request);
    upgrade.abort();
  };
  const refusal = await openDatabase(name, present + 1, whileAlone).catch((error) => error);
  if (!recreated) throw refusal;
  (await recreated).close();
}

/**
 * Tries or writes each database in turn, and tells of the first that fails. An error's message may quote a value.
 * @param {(saved: SavedDatabase) => Promise<void>} step
 */
const forEachDatabase =
  (step) =>
  async (/** @type {{ databases: SavedDatabase[] }} */ { databases }) => {
    for (const saved of databases) {
      try {
        await step(saved);
      } catch (error) {
        return { name: saved.name, error: error instanceof Error ? error.name : "UnknownError" };
      }
    }
    return null;
  };

const tryDatabases = forEachDatabase(tryDatabase);
const writeDatabases = forEachDatabase(writeDatabase);
