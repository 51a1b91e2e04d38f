/** The items whose names hold the query: the exact name first, then beginnings of words. */
export function search<T extends { name: string }>(items: T[], query: string): T[] {
  const wanted = plain(query);
  if (!wanted) return items;
  const rank = ({ name }: T) => {
    const text = plain(name);
    const tests = [text === wanted, text.startsWith(wanted), text.includes(` ${wanted}`)];
    return [...tests, text.includes(wanted)].indexOf(true);
  };
  return items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
}

function plain(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().trim();
}
