/**
 * A query of the catalog, which locks no table. It gives a row for each thing that is not up to date: the
 * `problem` in words, the `statement` that ends it, and whether this role is `allowed` to run that.
 *
 * No SQL in this folder has a question mark, a backslash or a line comment, which migration tools rewrite.
 */
export type Step = string;

/**
 * Runs a step. What this role may not do is skipped with a warning, so that an instance without the right still
 * starts.
 */
export const runSql = (step: Step): string => `do $step$ declare step record; begin
  for step in ${step} loop
    if step.allowed then execute step.statement;
    else raise warning 'Breakwater left this as it is: %', step.problem;
    end if;
  end loop;
end $step$`;

/** The schema of the log that instances read, which need not be the first on the search path. */
export const HOME = `coalesce((
  select home.nspname from pg_class epoch join pg_namespace home on home.oid = epoch.relnamespace
  where epoch.oid = to_regclass('change_log_epoch')
), current_schema())`;

export const MAY_CREATE = `has_schema_privilege(${HOME}, 'create')`;

/** Evaluates to `statement`, with that schema's name for each `%1$I`. */
export const atHome = (statement: string): string => `format($statement$${statement}$statement$, ${HOME})`;
