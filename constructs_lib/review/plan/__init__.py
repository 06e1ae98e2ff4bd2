"""Review a Terraform plan for what it would destroy, or fail on. Plain Python."""

from constructs_lib.review.plan.review import PlanFinding, review_plan

__all__ = ["PlanFinding", "review_plan"]
