/** The names in a typed or pasted list, with commas or line breaks between them. */
export function namesIn(typed: string): string[] {
  const names = typed.split(/[,\n]/).map((name) => name.trim());
  return names.filter((name, at) => name && names.findIndex((one) => sameName(one, name)) === at);
}

/** Case and spaces do not tell labels apart. */
export function sameName(first: string, second: string): boolean {
  return key(first) === key(second);
}

function key(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s/g, '');
}
