export const FIRST_ADMIN_EMAIL = "admin@patchbench.invalid";
