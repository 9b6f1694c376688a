"""Finds numbers, dates, times, durations, codes, phones, emails and names in the user's words."""
