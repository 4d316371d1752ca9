"""Each public function of these modules is a check, and its name says what has to hold.

It takes a `Subject`. One that also takes a `device` runs on the CPU and on MuJoCo Warp.
"""
