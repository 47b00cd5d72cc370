/** `1 island`, `2,400 islands`. The same in every locale, since it is written into files. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}
