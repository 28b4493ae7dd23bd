/** Stands in for your own sign-in. Only `breakwater dev` has guests: one for each browser profile. */
export async function signIn() {
  localStorage.guest ??= crypto.getRandomValues(new Uint32Array(2)).join('');
  const response = await fetch(`/sale/guest?id=${localStorage.guest}`);
  const { token, message } = await response.json();
  if (!token) throw new Error(message);
  return token;
}
