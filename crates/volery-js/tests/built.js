/** Where the package under test is. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folder that `scripts/build-npm` fills, unless `VOLERY_PACKAGE` names an installed copy. */
export const PACKAGE =
  process.env.VOLERY_PACKAGE ?? fileURLToPath(new URL("../../../target/npm", import.meta.url));

assert.ok(existsSync(PACKAGE), `there is no package in ${PACKAGE}: run scripts/build-npm`);
