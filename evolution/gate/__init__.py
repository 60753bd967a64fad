"""The level gate: has a change broken a level since its baseline was written?"""
