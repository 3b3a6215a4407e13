import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { setFileSeen } from "@/lib/review/seen-files";

export const POST = route("POST /account/seen/{key}", async ({ caller, param }) =>
  setFileSeen(requireUser(caller).id, param("key"), true),
);

export const DELETE = route("DELETE /account/seen/{key}", async ({ caller, param }) =>
  setFileSeen(requireUser(caller).id, param("key"), false),
);
