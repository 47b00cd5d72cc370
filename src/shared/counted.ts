/**
 * Writes a count with its noun: `1 island`, `2,400 islands`. It is the same in every locale, since it is written into
 * files.
 */
export function counted(count: number, one: string, many = `${one}s`): string {
  // `toLocaleString` would first load its locale data, which takes a sixtieth of a run.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`
}
