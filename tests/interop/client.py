"""The demo's order, placed by the official Python client. run.mjs starts it."""

import asyncio
import json
import os
import re
import sys

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client


async def main(shop, command=None, args=None, url=None, token=None):
    if url:
        transport = streamable_http_client(url, http_client=create_mcp_http_client({"Authorization": f"Bearer {token}"}))
    else:
        transport = stdio_client(StdioServerParameters(command=command, args=args, env=dict(os.environ)))
    async with Client(transport) as client:

        async def call(tool, **given):
            result = await client.call_tool(f"browser_{tool}", given)
            assert not result.is_error, result.content[0].text
            return result.content

        tools = (await client.list_tools()).tools
        page = (await call("navigate", url=shop))[0].text

        def ref(pattern):
            return re.search(pattern + r".*?\[ref=(e\d+)\]", page, re.S)[1]

        await call("click", target=ref('Copper kettle.*?button "Add to basket"'))
        fields = [("Name", "textbox", "Ada"), ("Address", "textbox", "12 Engine Row"), ("Delivery", "combobox", "Next day")]
        await call("fill_form", fields=[dict(target=ref(f'{t} "{n}"'), name=n, type=t, value=v) for n, t, v in fields])
        receipt = (await call("click", target=ref('button "Place order"')))[0].text
        assert "Thank you, Ada. Order 1042 goes to 12 Engine Row. Delivery: Next day." in receipt, receipt
        assert (await call("take_screenshot"))[1].type == "image"
        await call("close")
        await call("shutdown")
        print(f"{len(tools)} tools in revision {client.protocol_version}, and the order was placed")


asyncio.run(main(**json.loads(sys.argv[1])))
