import type { ReactNode } from "react";
import { ReviewForm } from "@/components/review/review-form";
import { ReviewReplyPanel } from "@/components/review/review-reply-panel";
import { getVersionOptions } from "@/components/series/version-selector";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadOwnReplies } from "@/lib/review/replies/reviews";
import { loadCurrentCaller, loadReviewContext, type PageProps, withPageErrorHandling } from "../../../page-data";

export default async function ReviewPage({ params }: PageProps<"series">): Promise<ReactNode> {
  const { reviewContext, stored } = await loadReviewContext((await params).series);
  const { series } = reviewContext;
  const user = await withPageErrorHandling(async () => requireReviewer(await loadCurrentCaller()));
  if (series.versions.length === 0) return <p>This series has no version to review.</p>;
  const replies = await loadOwnReplies(stored, user);
  return (
    <>
      <div className="space-y-2">
        <h2>Write a reply for the list</h2>
        <p className="text-muted">
          The reply includes everything that you have written on concerns since your last review, and quotes their code.
        </p>
        <ReviewForm series={series.id} versions={getVersionOptions(series)} />
      </div>
      <div id="replies" className="space-y-4 outline-none">
        {replies.map((reply, index) => (
          <ReviewReplyPanel key={reply.id} series={series} reply={reply} isNewest={index === 0} />
        ))}
      </div>
    </>
  );
}
