/**
 * Splits off the code that a first look at a flock does not need, into parts that are fetched on demand.
 *
 * The player imports a part's functions. The part exports them, has its own copy of all that they call, and shares the
 * player's memory, table and stack. So any choice of functions works, and a poor one only fetches a part early.
 */

import binaryen from "binaryen";

/** Each part's functions, by their mangled names. */
export const PARTS = {
  lab: /volery_studio(7|\.\.)lessons|7samples8measured|7brakeza(4read|5write|6export|6locate)|kiddo|6search5Index|SpatialIndex/,
  crowd: /crowd\.\.Crowd\$GT\$(3new|4step)17|14inspect_walker|10add_walker/,
};
/** The compiler may have merged a function this short with one that is needed at once. */
const LEAST_LENGTH = 400;

/** @param {binaryen.Module} module */
function functions(module) {
  const nth = (_, at) => binaryen.getFunctionInfo(module.getFunctionByIndex(at));
  return Array.from({ length: module.getNumFunctions() }, nth);
}

/** @param {binaryen.Module} module */
function shared(module) {
  const table = binaryen.getTableInfo(module.getTableByIndex(0)).name;
  return { table, stack: binaryen.getGlobalInfo(module.getGlobalByIndex(0)) };
}

/** Makes a module the player, which imports each of the parts' functions by its number. */
export function dropParts(module) {
  functions(module).forEach(({ name, params, results, body }, at) => {
    const part = Object.keys(PARTS).find((part) => PARTS[part].test(name));
    // Calls pass through JavaScript, which has no vectors.
    const hasVector = [params, results].flatMap(binaryen.expandType).includes(binaryen.v128);
    if (!part || hasVector || binaryen.emitText(body).length < LEAST_LENGTH) return;
    module.addFunctionImport(part + at, part, String(at), params, results);
    const values = binaryen.expandType(params).map((type, index) => module.local.get(index, type));
    binaryen.Function.setBody(module.getFunction(name), module.call(part + at, values, results));
  });
  const { table, stack } = shared(module);
  module.addTableExport(table, "table");
  module.addGlobalExport(stack.name, "stack");
  return module;
}

/** Makes a module a part, which exports those functions that the optimised `player` still imports from it. */
export function keepPart(module, part, player) {
  const numbers = functions(player).flatMap(({ module, base }) => (module === part ? base : []));
  const [all, { table, stack }] = [functions(module), shared(module)];
  while (module.getNumExports() > 0)
    module.removeExport(binaryen.getExportInfo(module.getExportByIndex(0)).name);
  for (const number of numbers) module.addFunctionExport(all[number].name, number);
  module.removeElementSegment(binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0)).name);
  // This drops the data, which the player has put there already.
  module.setMemory(1, -1, null);
  module.addMemoryImport("0", "player", "memory");
  module.addTableImport(table, "player", "table");
  module.removeGlobal(stack.name);
  module.addGlobalImport(stack.name, "player", "stack", stack.type, true);
  return module;
}
