from django import template

from apps.jobs.selectors import job_wait

register = template.Library()
register.filter(job_wait)
